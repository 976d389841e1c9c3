"""From config.yaml to the study that it asks for."""
