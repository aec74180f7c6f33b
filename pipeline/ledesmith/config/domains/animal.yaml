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
abstract:
  noun: species
  kinds: [species, genus, family, subspecies, subfamily, breed, ant, bat, bee, beetle, bird, butterfly, crab, dinosaur, fish, fly, frog, insect, lizard, mammal, moth, shark, slug, sea slug, snail, land snail, sea snail, snake, spider, squid, toad, turtle, wasp]
  binomial: true
  one_word_kinds: [genus, family, subfamily, superfamily, order]
  words:
    animal: [ant, bat, bee, beetle, bird, butterfly, crab, dinosaur, fish, fly, frog, insect, lizard, mammal, moth, shark, slug, sea slug, snail, land snail, sea snail, freshwater snail, snake, spider, squid, toad, turtle, wasp, nudibranch, clam, catfish]
  # "The genus" and "the family" are as often what the subject belongs to.
  kind_patterns:
    - '(?:\b[Tt]he|^This) (genus|family|subfamily|superfamily|order|subspecies) §'
    - '\b[Tt]his (?:[\w-]+ )?(species|genus|family|subfamily|subspecies|breed)\b'
    - '\b[Tt]he (species)(?: is| was| has| \w+s\b|.s\b)'
    - '\b[Tt]his (?:[\w-]+ )?({ANIMAL})\b'
  after:
    - says: of {}
      patterns:
        - '\b[Tt]his (?:small |large |tiny )?(?:species of )?({ANIMAL})\b(?! ?-)'
        - '^(?:The|These) ({ANIMAL})s? (?:is|are|has|have|flies|feeds?|lives?|occurs?)\b'
    - says: in the family {}
      patterns:
        - '^Familia: "?([A-Z]\w+idae)'
        - '^{IT}[^.;]{0,60}? (?:belongs to|placed in|member of|classified in|assigned to) (?:the )?(?:family )?"?([A-Z]\w+idae)'
    - says: found in {}
      patterns:
        - '^{IT} (?:is found|occurs|lives|is native to)(?: in| throughout)? ({PLACES})\.$'
    - says: endemic to {}
      patterns:
        - '^{IT} is endemic to ({PLACES})\.$'
  cues:
    - '\b(?:found|occurs?|native|endemic|distributed|known from)\b'
    - '\b(?:family|genus)\b'
    - '\b(?:described|named|common name|known as)\b'
    - '\bspecies\b'
  examples:
    taxonomy:
      - It was first described by a naturalist in 1831 and later moved to another genus. The specific name is Latin.
      - Molecular phylogenetic studies place the group in a clade with its sister taxon. Three subspecies are recognised.
    distribution:
      - This species is found in Brazil, Peru and Bolivia.
      - It occurs in the western Pacific Ocean from Japan to Australia.
      - Its range extends across southern Europe and North Africa, and it has been introduced to the United States.
    description:
      - The shell is conical, with six whorls, and is 12 mm long.
      - The wingspan is 30 mm. The forewings are brown with white spots.
      - Adults have a slender body, a long tail and dark fins. Males are larger than females.
      - It feeds on insects and small fish, and hunts at night.
      - Females lay their eggs in spring, and the larvae hatch after two weeks.
      - It lives in forests, reefs or streams, in small groups.
    conservation:
      - The IUCN lists it as vulnerable. Its numbers are declining through hunting and habitat loss, and it is protected by law.
