"""From a MediaWiki dump to the `articles` table."""
