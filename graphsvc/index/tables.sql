-- Every file that was looked at, including those that are unreadable or that this index may not hold.
CREATE TABLE files (
    slug TEXT PRIMARY KEY,
    mtime_ns INTEGER NOT NULL,
    size INTEGER NOT NULL,
    digest TEXT NOT NULL
) WITHOUT ROWID;

-- Ids depend on the order of writes, so nothing that a caller sees may be ordered by them.
CREATE TABLE nodes (
    id INTEGER PRIMARY KEY,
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
CREATE INDEX nodes_by_type ON nodes (type);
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

CREATE TABLE claims (
    page INTEGER NOT NULL,  -- the node of the page that makes it
    position INTEGER NOT NULL,
    claim BLOB NOT NULL,  -- the Claim as extracted
    source_key TEXT,  -- a change to a name with one of these keys has the claim resolved again
    target_key TEXT,
    outcome TEXT NOT NULL,  -- Outcome
    source INTEGER,  -- the resolved ends, in the relation's direction
    target INTEGER,
    UNIQUE (page, position)
);
CREATE INDEX claims_by_source_key ON claims (source_key) WHERE source_key IS NOT NULL;
CREATE INDEX claims_by_target_key ON claims (target_key) WHERE target_key IS NOT NULL;
CREATE INDEX claims_by_pair ON claims (source, target) WHERE outcome = 'resolved';

CREATE TABLE edges (
    source INTEGER NOT NULL,
    type TEXT NOT NULL,
    target INTEGER NOT NULL,
    ended INTEGER NOT NULL,  -- of the latest period
    periods TEXT,  -- JSON [[since, until, ended], ...], oldest first; NULL for one period with no dates
    PRIMARY KEY (source, type, target)
) WITHOUT ROWID;
CREATE INDEX edges_by_target ON edges (target, type, source, ended, periods);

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
