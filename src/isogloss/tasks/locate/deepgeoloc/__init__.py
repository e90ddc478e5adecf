"""DeepGeoloc (Hasni and Faiz 2021): word vectors, a BiLSTM for senses, and one with attention."""
