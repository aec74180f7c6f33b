# ROUGE-1, -2 and -L F1 as published. Only figures that were checked against the authors' code or
# notes, or a secondary source, are here; null stands for one that was not.
WikiCatSum, Company:
  TF-S2S (TWAG's table): [19.7, null, null]
  CV-S2D+T: [27.5, null, null]
WikiCatSum, Film:
  TF-S2S (TWAG's table): [19.8, null, null]
  CV-S2D+T: [38.0, null, null]
WikiCatSum, Animal:
  TF-S2S (TWAG's table): [25.2, null, null]
  CV-S2D+T: [42.7, null, null]
Gigaword:
  ABS+: [29.76, 11.88, 26.96]
  Featseq2seq: [32.67, 15.59, 30.64]
  RAS-Elman: [33.78, 15.97, 31.15]
  Re3Sum: [37.04, 19.03, 34.46]
  FTSum: [37.27, 17.65, 34.24]
  BiSET: [39.11, 19.78, 36.87]
CNN/DailyMail:
  Lead: [40.34, 17.70, 36.57]
  HIBERT-M: [42.37, 19.95, 38.83]
NYT50:
  HIBERT-M: [49.47, 30.11, 41.63]
