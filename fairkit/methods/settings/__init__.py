"""The parameters of the papers' two methods: their checks, their data, and what keys hold."""
