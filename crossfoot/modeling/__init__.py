"""What the retriever and the generator share."""
