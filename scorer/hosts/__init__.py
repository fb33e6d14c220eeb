"""What starts the app: the commands, the server and the phone's browser. A host builds the services."""
