"""Text classifiers: one interface, one file per method."""

DEFAULT_METHOD = "linear"
METHODS = {
    "linear": "isogloss.classify.linear:LinearClassifier",
    "tfidf": "isogloss.classify.tfidf:Tfidf",
    "vader": "isogloss.classify.vader:Vader",
    "lstm": "isogloss.classify.networks.lstm:PlainLstm",
    "inn": "isogloss.classify.networks.inn:InformedLstm",
    "ulmfit": "isogloss.classify.networks.ulmfit:Ulmfit",
    "bilstm": "isogloss.classify.networks.bilstm:PlainBiLstm",
    "attention": "isogloss.classify.networks.bilstm:AttentionBiLstm",
    "self-attention": "isogloss.classify.networks.transformer:SelfAttending",
    "transformer": "isogloss.classify.networks.transformer:Transformer",
    "encoder": "isogloss.classify.networks.encoder:Encoder",
}
