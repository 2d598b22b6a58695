"""What instructors make: embeds, SCORM packages and question banks."""
