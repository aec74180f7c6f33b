# A research paper. With no `pages`, every article belongs.
topics:
  problem:
    labels: [Introduction, Motivation, Background, Related work, Problem]
    description: The problem or question studied, why it matters, and what previous work has failed to do.
  method:
    labels: [Method, Methods, Methodology, Approach, Model, Materials and methods, Study design]
    description: We propose a new method, model or design. How it works and how samples were collected and measured.
  experiments:
    labels: [Experiments, Experimental setup, Data, Datasets, Setup, Participants]
    description: The datasets, participants, baselines and settings used in the experiments.
  results:
    labels: [Results, Evaluation, Findings, Analysis]
    description: The results show a significant effect, and our approach outperforms the baseline by some percent.
  conclusion:
    labels: [Conclusion, Conclusions, Discussion, Limitations, Future work]
    description: In conclusion, what the findings suggest, their limitations and directions for future work.
drop: [Acknowledgements, Acknowledgments, Appendix, Funding]
abstract:
  noun: paper
  kinds: [paper, study, article, thesis]
  authors: true
  after:
    - says: that {}
      patterns:
        - '^This {KIND} ((?:proposes|presents|introduces|describes|studies|examines|investigates|reports) [^.;,]{10,160})[.;,]'
  cues:
    - '\b(?:[Ww]e|[Tt]his \w+) (?:propose|present|introduce|show|find|found|conclude|report)'
    - '\b(?:outperform\w*|improv\w+|reduc\w+|significant\w*|suggests?)\b'
