"""What a question asks for: words, figures, periods and glossary terms."""
