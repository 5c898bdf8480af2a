"""The document model, and how figures and periods are read."""
