"""A random BERT, small enough to build in a moment."""


def save_tiny_bert(folder, words, *, width=32, labels=None):
    """Given labels, it has a head that ignores the text and answers in the ratio 1 : 2 : 3..."""
    import torch
    import transformers

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    transformers.BertTokenizer({w: n for n, w in enumerate(words)}).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=width,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=32,
        initializer_range=0.2,
        hidden_dropout_prob=0,
        attention_probs_dropout_prob=0,
    )
    torch.manual_seed(0)
    if labels is None:
        network = transformers.BertModel(config)
    else:
        config.id2label = dict(enumerate(labels))
        network = transformers.BertForSequenceClassification(config)
        network.classifier.weight.data.zero_()
        network.classifier.bias.data = torch.arange(1.0, len(labels) + 1).log()
    network.save_pretrained(folder)
    return folder
