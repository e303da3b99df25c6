"""The routes, one module for each job. Each decodes its request and calls the API."""
