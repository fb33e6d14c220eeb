"""The pages of taught decks: teaching one, and looking after those that were taught."""
