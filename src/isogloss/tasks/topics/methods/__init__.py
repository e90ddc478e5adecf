"""The topic methods, by name."""

DEFAULT_METHOD = "cooccurrence"
METHODS = {
    "cooccurrence": "isogloss.tasks.topics.methods.cooccurrence:CooccurrenceTopics",
    "dynamic": "isogloss.tasks.topics.methods.dynamic:DynamicTopics",
    "lda": "isogloss.tasks.topics.methods.lda:LatentDirichlet",
    "nmf": "isogloss.tasks.topics.methods.nmf:Factorisation",
    "ctm": "isogloss.tasks.topics.methods.neural:CombinedTopics",
    "sntm": "isogloss.tasks.topics.methods.neural:SemiSupervisedTopics",
}
