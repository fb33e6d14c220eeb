"""What a person does with the scorer. Nothing here knows of Flask, languages or URLs."""
