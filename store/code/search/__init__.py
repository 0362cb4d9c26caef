"""From a word or a plain question to ranked symbols and files, by text and, where a model is set, by meaning."""
