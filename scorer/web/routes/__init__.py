"""One module for each area of the app. `create_app` registers the `blueprint` of each."""
