# A life.
pages:
  infoboxes: [Infobox person, Infobox officeholder, Infobox scientist, Infobox writer, Infobox artist, Infobox sportsperson]
  categories: ['\d{4} births', Living people]
topics:
  early life:
    labels: [Early life, Early years, Early life and education, Education, Childhood, Background]
    description: Where and when he or she was born, the parents, childhood, school and university.
  career:
    labels: [Career, Political career, Early career, Later career, Professional career, Biography, Life]
    description: The posts and jobs that he or she held, was appointed or elected to, and the work done there.
  works:
    labels: [Works, Work, Research, Writing, Style, Music, Views]
    description: The books, music, paintings, ideas, inventions and discoveries that he or she is known for.
  personal life:
    labels: [Personal life, Family, Private life, Marriage]
    description: Whom he or she married, their children, divorce, home, faith and hobbies.
  death:
    labels: [Death, Later life, Later years, Illness and death]
    description: Retirement and illness, when and where he or she died, the funeral and burial.
  legacy:
    labels: [Legacy, Awards, Honours, Honors, Awards and honors, Recognition, Influence]
    description: The prizes, medals and honours awarded, the influence on others and what is named after him or her.
abstract:
  noun: person
  person: true
  kinds: [actor, actress, architect, artist, astronomer, athlete, author, biologist, botanist, businessman, businesswoman, chemist, composer, cricketer, diplomat, director, doctor, economist, engineer, entrepreneur, explorer, footballer, geologist, guitarist, historian, inventor, journalist, judge, lawyer, mathematician, musician, novelist, nurse, painter, philosopher, photographer, physician, physicist, pianist, playwright, poet, politician, professor, scientist, sculptor, singer, soldier, songwriter, teacher, writer]
  kind_patterns:
    - '^Occupation: (?i:({KIND}))'
    - '\b(?i:({KIND})),? §'
    - '^{OPENING}§[^.;]{0,50}? (?:worked|career|qualified|fame|known) as an? (?:[\w-]+ )?({KIND})\b'
    - '^{OPENING}§ (?:became|was|is) an? (?:[\w-]+ ){0,2}({KIND})\b'
  before:
    - patterns:
        - '\b({ORIGIN}) (?:[\w-]+ )?{KIND},? §'
        - '^Nationality: ({ORIGIN})'
  after:
    - says: born in {}
      patterns:
        - '^Birth date: [^.]*?({YEAR})'
        - '^§ was born\b[^;]{0,70}?\b(?:in|on) {DATE}({YEAR})'
  past:
    - '^Death date: '
    - '^{OPENING}§ (?:died|was (?:killed|buried|murdered|assassinated))\b'
  cues:
    - '\b(?:born|died)\b'
    - '\b(?:known for|best known|famous|served as|elected|founded|discovered|invented|published)\b'
    - '\b(?:Prize|Award|Medal|won|awarded)\b'
