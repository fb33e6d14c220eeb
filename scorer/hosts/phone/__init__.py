"""Runs the web app inside a phone's browser, under Pyodide. docs/phone.md describes the parts."""
