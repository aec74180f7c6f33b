# Sentences that say what an infobox's fields say.
#
# {a|b} is the first of those fields that is filled, and {a:how} renders it as infobox.py does.
# A part in [brackets] is left out if it lacks a field; outside them, the whole sentence is.
# {a:} requires a field and prints nothing. {be} is "is", or "was" if the subject has ended.
# The first of `definitions` that can be filled opens the abstract.
definitions:
  - "{subject} is a[ {released|release date|release dates:year}][ {country:adjective}] film written and directed by {auteur:names}[ and produced by {producer|produced by:names}]."
  - "{subject} is a[ {released|release date|release dates:year}][ {country:adjective}] film directed by {director|directed by:names}{starring|runtime|running time:}[ and written by {writer|screenplay|written by|screenplay by:names}]."
  - "{subject}[ ({birth date:date} – {death date:date})] was a{death date:}[ {nationality:word}][ {genre:style}] {occupation|occupations|profession:kinds}[ from {origin|birth place:place}]."
  - "{subject}[ (born {birth date:date})] {be} a[ {nationality:word}][ {genre:style}] {occupation|occupations|profession:kinds}[ from {origin|birth place:place}]."
  - "{subject} {be} a[ {genre:style}] band{current members|past members|members:}{years active:}[ from {origin:place}][, formed in {years active:year}]."
  - "{subject}[ (born {birth date:date})] {be} a {genre:style} musician{birth date|birth name|birth place:}[ from {origin|birth place:place}]."
  - "{subject} is a[ {genre:style}] album by {artist:text}{type:album}[, released in {released:year}][ by {label:first}]."
  - "{subject} is a song by {artist:text}{from album|album|writer:}[ from the album {from album|album:text}][, released in {released:year}]."
  - "{subject}[ ({binomial:other})] is a[ {status:extinct}] species{binomial|species:}[ of {classis:animal}] in the family {familia:word}."
  - "{subject} is a genus{genus:subject}[ of {classis:animal}] in the family {familia:word}."
  - "{subject} is a family{familia:subject}[ of {classis:animal}] in the order {ordo:word}."
  - "{subject} is an order{ordo:subject} in the class {classis:word}."
  - "{subject} is a class{classis:subject} in the phylum {phylum:word}."
  - "{subject} {be} a[ {industry:style}] company{industry|key people|num employees:}[ based in {hq location|headquarters|location|location city|hq location city:place}][, founded in {founded|foundation:year}]."
facts:
  - "The film stars {starring:names}."
  - "The film is based on {based on:work}{director|directed by:}."
  - "The music was composed by {music|music by:names}{director|directed by:}."
  - "{subject} was first released on {released|release date|release dates:date}{director|directed by:}."
  - "The film was distributed by {distributor|distributed by:names}."
  - "The film grossed {gross|box office:amount}[ against a budget of {budget:amount}]."
  - "The band's members are {current members:names}."
  - "The band's former members include {past members:names}."
  - "{subject} has been a member of {current member of|past member of:names}."
  - "{subject} has released music on {label:names}{years active:}."
  - "{subject} has been associated with {associated acts:names}."
  - "{subject} was produced by {producer:names}{artist:}."
  - "The IUCN lists the species as {status:status}{status system:iucn}."
  - "{subject} was founded by {founder|founders:names}."
  - "The company's products include {products:kinds}."
ended: [death date, defunct, dissolved]
words:
  adjective:
    {United States: American, USA: American, US: American, U.S: American, United Kingdom: British,
    UK: British, France: French, Germany: German, West Germany: West German, Italy: Italian,
    Spain: Spanish, Japan: Japanese, India: Indian, China: Chinese, Hong Kong: Hong Kong,
    South Korea: South Korean, Canada: Canadian, Australia: Australian, Sweden: Swedish,
    Denmark: Danish, Norway: Norwegian, Mexico: Mexican, Brazil: Brazilian, Argentina: Argentine,
    Russia: Russian, Soviet Union: Soviet, Poland: Polish, Ireland: Irish, Iran: Iranian}
  animal:
    {Aves: bird, Mammalia: mammal, Amphibia: amphibian, Reptilia: reptile, Insecta: insect,
    Actinopterygii: ray-finned fish, Chondrichthyes: cartilaginous fish, Gastropoda: gastropod,
    Arachnida: arachnid, Bivalvia: bivalve, Cephalopoda: cephalopod, Malacostraca: crustacean}
  status:
    {LC: of least concern, NT: near threatened, VU: vulnerable, EN: endangered,
    CR: critically endangered, EW: extinct in the wild, DD: data deficient}
  extinct: {EX: extinct, fossil: extinct, Fossil: extinct}
