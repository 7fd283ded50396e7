type: files
folder: to-alma
sources: [tidewater]
