# TWAG's topics for companies, from its table for 30 labels; `labels` keeps the commonest.
pages:
  infoboxes: [Infobox company, Infobox airline, Infobox dot-com company]
  categories: ['(?:[\w -]+ )?[Cc]ompanies established in \d{4}']
topics:
  history:
    labels: [History, Company history, Ownership]
    description: When and by whom the company was founded, and how it grew, merged or was acquired.
  products:
    labels: [Products, Services, Destinations, Products and services, Technology]
    description: The products, services and technology that the company offers its customers.
  operations:
    labels: [Fleet, Subsidiaries, Operations, Locations]
    description: The offices, plants, subsidiaries and fleet that the company operates, and where.
  reception:
    labels: [Awards, Controversies, Controversy, Criticism, Accidents and incidents, Reception]
    description: Awards that the company won, and criticism, lawsuits and accidents that it faced.
