"""SCORM 1.2 packages of a round or a lesson. The worker and the command line both use this."""
