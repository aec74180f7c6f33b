# One match or game.
pages:
  infoboxes: [Infobox football match, Infobox rugby union match, Infobox cricket match, Infobox NFL single game]
topics:
  background:
    labels: [Background, Route to the final, Road to the final, Pre-match, Build-up, Venue]
    description: Before the match. How the teams qualified, their form, past meetings, the venue and tickets.
  teams:
    labels: [Team selection, Teams, Line-ups, Squads, Officials]
    description: The starting line-ups, formations, injured players, captains and the referee.
  play:
    labels: [Match, Summary, Match summary, Game summary, First half, Second half, Extra time]
    description: The play. Who scored a goal, try or point in which minute, shots, saves, fouls and substitutions.
  result:
    labels: [Result, Details, Statistics]
    description: The final score. Which team won the match and the trophy, and the size of the crowd.
  aftermath:
    labels: [Post-match, Aftermath, Reaction, Legacy]
    description: After the match. What the managers and players said, celebrations and what followed.
abstract:
  noun: match
  kinds: [match, game, final, semi-final, derby]
  synonyms: {game: match}
  after:
    - says: played at {}
      patterns:
        - '^{IT} (?:was (?:played|held|staged)|took place)\b[^;]{0,40}? at ((?:the )?{NAME})'
    - says: won by {}
      patterns:
        - '^({NAME}) won {IT}'
  cues:
    - '\b\d+ ?[-–] ?\d+\b'
    - '\b(?:won|beat|defeated|drew|winner|victory)\b'
    - '\b(?:played|took place|crowd|attendance)\b'
