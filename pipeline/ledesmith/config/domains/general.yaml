# Broad topics for articles of any kind. With no `pages`, every article belongs.
topics:
  description:
    labels: [Description, Overview, Characteristics, Properties, Definition, Structure, Design, Features, Types, Classification, Taxonomy, Plot, Synopsis]
    description: What the subject is, what it is like, its parts, properties and kinds.
  name:
    labels: [Etymology, Name, Names, Terminology, Nomenclature]
    description: Where the name or word comes from and what it means.
  history:
    labels: [History, Background, Origins, Origin, Early history, Development, Production]
    description: How it began and what happened over the years and centuries.
  life:
    labels: [Biography, Life, Early life, Early years, Personal life, Career, Early life and education, Family, Death]
    description: A person's birth, family, career, marriage and death.
  geography:
    labels: [Geography, Climate, Geology, Location, Distribution, Habitat, Environment]
    description: Where it lies, its land, rivers, climate and wildlife.
  society:
    labels: [Demographics, Economy, Politics, Government, Government and politics, Education, Culture, Religion, Languages, Health, Transport, Transportation, Military, Sports]
    description: The population, government, economy, religion, schools and culture of a place.
  uses:
    labels: [Applications, Uses, Usage, Use, Examples]
    description: What it is used for and where it is applied.
  reception:
    labels: [Reception, Legacy, Influence, Criticism, Awards, In popular culture, Popular culture, Critical reception]
    description: How it was judged, the honours and criticism it drew, and its influence.
abstract:
  kinds: [city, town, village, island, river, lake, mountain, bridge, castle, church, museum, school, university, album, song, band, novel, book, series, ship, festival, library, lighthouse, station, park]
  cues:
    - '\b(?:known (?:as|for)|founded|established|built|largest|located|consists of|used (?:to|for|in))\b'
