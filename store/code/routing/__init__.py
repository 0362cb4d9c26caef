"""Works out the whole path of a route when it is asked for. Nothing is stored, so nothing can be out of date."""
