"""What people type or save, checked: JSON, names and notes, fields, and files of rounds."""
