"""Works out what the columns of a user's files mean, and drafts an evaluation from them."""
