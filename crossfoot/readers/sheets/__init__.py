"""The workbook formats. Each is read into a `Sheet`, so that one set of rules serves them all."""
