"""Each stage's name as a target, and the rules that do its work."""

STAGES = {
    "parse": ("parse_shard", "gather_articles"),
    "labels": ("count_labels",),
    "paragraphs": ("label_paragraphs",),
    "examples": ("make_examples",),
    "detector": ("train_detector",),
    "detect": ("detect_topics",),
    "index": ("build_index",),
    "retrieve": ("retrieve_shard", "retrieve_templates"),
    "rerank": ("train_reranker", "rerank_templates"),
    "lda": ("label_sentences",),
    "tag": ("tag_sources",),
    "pretrain": ("pretrain_system",),
    "train": ("train_system",),
    "decode": ("decode_system",),
    "score": ("score_system", "gather_scores"),
    "report": ("write_report",),
}
