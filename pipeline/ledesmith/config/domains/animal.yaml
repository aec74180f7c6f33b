# TWAG's topics for animals.
pages:
  infoboxes: [Taxobox, Automatic taxobox, Speciesbox, Subspeciesbox]
  categories: ['(?:Animals|Mammals|Birds|Reptiles|Amphibians|Fish|Insects|Moths|Butterflies|Beetles|Spiders|Molluscs|Gastropods|Crustaceans) described in .*']
  # The same boxes serve every kingdom.
  unless:
    - '\|\s*(?:unranked_)?(?:regnum|domain)\s*=[^\n|]*(?:plant|fung|bacteri|archaea|protist|chromalveolata|amoebozoa)'
    - '\|\s*(?:virus_group|(?:unranked_)?divisio)\s*=\s*[^\s|]'
    - '\|\s*(?:taxon|ordo|familia)\s*=\s*\W*\w+(?:ales|aceae|oideae|opsida|phyta|phyceae|mycota|mycetes)\b'
    - '\[\[Category:[^\]]*(?:\b(?:flora|plants?|trees|angiosperms?|fungi|bacteria|algae|protist\w*|viruses)\b|(?:aceae|ales genera)\b)'
topics:
  taxonomy:
    labels: [Taxonomy, Species, Subspecies, Classification]
    description: Who first described and named the species, its genus and family, and its subspecies.
  distribution:
    labels: [Distribution]
    description: The countries, regions and seas where this species is found. Its geographic range.
  description:
    labels: [Description, Habitat, Ecology, Behaviour, Biology, Diet, Feeding, Breeding, Reproduction, Life cycle]
    description: The animal's size, colour and body, how it behaves, what it feeds on and how it breeds.
  conservation:
    labels: [Status, Conservation, Conservation status]
    description: Whether the species is endangered, threats to its population and efforts to protect it.
