-- Every file that was looked at, including those that are unreadable or that this index may not hold.
CREATE TABLE files (
    slug TEXT PRIMARY KEY,
    mtime_ns INTEGER NOT NULL,
    size INTEGER NOT NULL,
    digest TEXT NOT NULL
) WITHOUT ROWID;

-- Ids depend on the order of writes, so nothing that a caller sees may be ordered by them.
CREATE TABLE nodes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    slug TEXT NOT NULL UNIQUE,  -- `page` or `page#anchor`
    page TEXT NOT NULL,
    title TEXT NOT NULL,
    type TEXT NOT NULL,
    type_known INTEGER NOT NULL,
    role TEXT NOT NULL,
    line INTEGER NOT NULL,
    date TEXT,
    status TEXT
);
CREATE INDEX nodes_by_page ON nodes (page);
CREATE INDEX nodes_by_type ON nodes (type, slug);
CREATE INDEX nodes_by_date ON nodes (date) WHERE date IS NOT NULL;

-- Kept apart so that the rows that walks read stay small.
CREATE TABLE details (
    node INTEGER PRIMARY KEY,
    summary TEXT NOT NULL,
    tags TEXT NOT NULL,  -- JSON list
    fields TEXT NOT NULL,  -- JSON object
    timeline_line INTEGER
);

CREATE TABLE names (
    key TEXT NOT NULL,  -- name_key
    kind INTEGER NOT NULL,  -- NameKind
    node INTEGER NOT NULL,
    words TEXT NOT NULL,  -- name_words
    PRIMARY KEY (key, kind, node)
) WITHOUT ROWID;
CREATE INDEX names_by_node ON names (node);
CREATE INDEX names_by_words ON names (words);

-- Each title and alias from each of its words onwards, so that a question can find a page by part of its name.
CREATE TABLE tails (words TEXT NOT NULL, node INTEGER NOT NULL, PRIMARY KEY (words, node)) WITHOUT ROWID;
CREATE INDEX tails_by_node ON tails (node);

CREATE TABLE claims (
    id INTEGER PRIMARY KEY,  -- claim_id: the node of the page that makes it, and its position there
    claim BLOB NOT NULL,  -- the Claim as extracted
    outcome TEXT NOT NULL,  -- Outcome
    source INTEGER,  -- the resolved ends, in the relation's direction
    target INTEGER,
    pair INTEGER  -- pair_key of the ends, for a claim that takes part in pooling
);
CREATE INDEX claims_by_pair ON claims (pair) WHERE pair IS NOT NULL;

-- The names that were looked up to resolve a claim. When one changes, the claim is resolved again.
CREATE TABLE watches (
    claim INTEGER NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (claim, key)
) WITHOUT ROWID;
CREATE INDEX watches_by_key ON watches (key);

CREATE TABLE edges (
    source INTEGER NOT NULL,
    type TEXT NOT NULL,
    target INTEGER NOT NULL,
    periods TEXT,  -- JSON list of Period, oldest first; NULL for one open period with no dates
    evidence TEXT NOT NULL,  -- JSON list of claim ids, best first
    pair INTEGER NOT NULL,
    PRIMARY KEY (source, type, target)
) WITHOUT ROWID;
CREATE INDEX edges_by_target ON edges (target, type, source, periods);
CREATE INDEX edges_by_pair ON edges (pair);

-- How many edges of each type join each pair of node types: the schema as the pages really use it.
CREATE TABLE signatures (
    type TEXT NOT NULL,
    source_type TEXT NOT NULL,
    target_type TEXT NOT NULL,
    edges INTEGER NOT NULL,
    PRIMARY KEY (type, source_type, target_type)
) WITHOUT ROWID;

CREATE TABLE events (
    page INTEGER NOT NULL,
    line INTEGER NOT NULL,
    date TEXT NOT NULL,
    text TEXT NOT NULL,
    source TEXT NOT NULL
);
CREATE INDEX events_by_page ON events (page);
CREATE INDEX events_by_date ON events (date);

CREATE TABLE warnings (
    slug TEXT NOT NULL,
    line INTEGER NOT NULL,
    message TEXT NOT NULL,
    unreadable INTEGER NOT NULL
);
CREATE INDEX warnings_by_slug ON warnings (slug);

CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
