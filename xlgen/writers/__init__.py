"""From the model to files. A writer knows no sheet kind."""
