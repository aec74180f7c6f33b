# TWAG's topics for films.
pages:
  infoboxes: [Infobox film, Infobox movie]
  categories: ['\d{4} films']
topics:
  cast:
    labels: [Cast, Casting]
    description: The actors who star in the film, the roles they play and how they were cast.
  plot:
    labels: [Plot, Synopsis, Plot summary]
    description: The story. A man or woman falls in love, is betrayed, escapes, fights and returns home.
  production:
    labels: [Production, Filming, Development]
    description: How the film was made. The script, the director, the studio, shooting and locations.
  reception:
    labels: [Reception, Critical reception, Critical response, Awards, Accolades, Awards and nominations]
    description: Reviews by critics, ratings, and the awards that the film won or was nominated for.
  box office:
    labels: [Box office]
    description: How many million the film grossed at the box office in its opening weekend and worldwide.
