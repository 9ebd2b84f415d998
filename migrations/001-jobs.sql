-- Times are milliseconds since 1970. Columns marked JSON hold JSON text.

CREATE TABLE jobs (
  serial INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  status TEXT NOT NULL,
  size INTEGER NOT NULL,
  seed INTEGER NOT NULL,
  protocol TEXT NOT NULL,
  transport TEXT NOT NULL,
  every TEXT NOT NULL,
  keep INTEGER NOT NULL,
  cwd TEXT NOT NULL,
  env TEXT NOT NULL, -- JSON
  branch INTEGER NOT NULL DEFAULT 1,
  attempt INTEGER NOT NULL DEFAULT 0,
  recoveries INTEGER NOT NULL DEFAULT 0,
  printedOutput INTEGER NOT NULL DEFAULT 0,
  lastOutput INTEGER NOT NULL DEFAULT 0,
  lostToWavesMs REAL NOT NULL DEFAULT 0,
  lostToFailuresMs REAL NOT NULL DEFAULT 0,
  createdAtMs INTEGER NOT NULL,
  endedAtMs INTEGER,
  pulse TEXT, -- JSON, as of the last sample, wave or end
  error TEXT
) STRICT;
CREATE INDEX jobs_by_status ON jobs (status);
CREATE INDEX jobs_by_name ON jobs (name);

-- A result can be large, so it stays out of the job's own row.
CREATE TABLE results (
  job TEXT PRIMARY KEY REFERENCES jobs (id) ON DELETE CASCADE,
  result TEXT NOT NULL -- JSON
) STRICT;

-- The ranks and their traffic as last seen, for when the job is no longer live.
CREATE TABLE sightings (
  job TEXT PRIMARY KEY REFERENCES jobs (id) ON DELETE CASCADE,
  ranks TEXT NOT NULL, -- JSON
  traffic BLOB NOT NULL -- doubles
) STRICT;

CREATE TABLE samples (
  job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
  serial INTEGER NOT NULL, -- from 0, with gaps where old samples were thinned out
  sample TEXT NOT NULL, -- JSON
  PRIMARY KEY (job, serial)
) STRICT;

CREATE TABLE branches (
  job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
  branch INTEGER NOT NULL,
  baseWave INTEGER, -- null for the first branch
  firstWave INTEGER NOT NULL,
  program TEXT NOT NULL,
  bundle TEXT NOT NULL, -- a file in the job's directory, named by its hash
  args TEXT NOT NULL, -- JSON: the defaults with the overrides applied
  overrides TEXT NOT NULL, -- JSON
  -- The id up to which its own output has been printed. `jobs.printedOutput` is that of the current branch's line.
  printedOutput INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (job, branch)
) STRICT;

CREATE TABLE attempts (
  job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
  attempt INTEGER NOT NULL,
  branch INTEGER NOT NULL,
  cause TEXT NOT NULL,
  fromWave INTEGER,
  status TEXT NOT NULL,
  reason TEXT,
  startedAtMs INTEGER NOT NULL,
  runningAtMs INTEGER,
  endedAtMs INTEGER,
  recoveryMs INTEGER,
  undoneMs INTEGER,
  PRIMARY KEY (job, attempt)
) STRICT, WITHOUT ROWID;

CREATE TABLE waves (
  job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
  wave INTEGER NOT NULL,
  parent INTEGER,
  branch INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  status TEXT NOT NULL,
  reason TEXT,
  pinned INTEGER NOT NULL DEFAULT 0,
  openedAtMs INTEGER NOT NULL,
  durationMs INTEGER,
  -- The rest is set by the commit.
  exact INTEGER,
  step INTEGER,
  pauseMs REAL,
  stateBytes INTEGER,
  storedBytes INTEGER,
  loggedMessages INTEGER,
  work INTEGER,
  workedMs INTEGER, -- the running time that led to it
  platform TEXT, -- the Node major and architecture that computed it
  outputCounts TEXT, -- JSON: by rank, how many values it had emitted
  lastOutput INTEGER, -- no output that the wave covers has a higher id
  PRIMARY KEY (job, wave)
) STRICT;
CREATE INDEX waves_by_status ON waves (job, status, wave);
CREATE INDEX waves_in_brief ON waves (job, wave, status, pinned, openedAtMs, durationMs, pauseMs);

CREATE TABLE warn_states (
  job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
  wave INTEGER NOT NULL,
  rank INTEGER NOT NULL,
  state TEXT NOT NULL, -- JSON
  PRIMARY KEY (job, wave, rank)
) STRICT, WITHOUT ROWID;

-- Only committed waves have snapshots, so these rows name every chunk that is in use.
CREATE TABLE snapshots (
  job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
  wave INTEGER NOT NULL,
  rank INTEGER NOT NULL,
  image TEXT NOT NULL, -- JSON
  logManifest TEXT, -- JSON
  inlineLog TEXT, -- base64
  PRIMARY KEY (job, wave, rank)
) STRICT;

CREATE TABLE messages (
  job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
  wave INTEGER NOT NULL,
  position INTEGER NOT NULL,
  source INTEGER NOT NULL,
  destination INTEGER NOT NULL,
  tag ANY NOT NULL,
  sequence INTEGER NOT NULL,
  byteLength INTEGER NOT NULL,
  preview TEXT NOT NULL,
  PRIMARY KEY (job, wave, position)
) STRICT, WITHOUT ROWID;

-- A row holds consecutive values of one rank: a row for each value costs far more to write.
CREATE TABLE output (
  job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
  branch INTEGER NOT NULL,
  firstId INTEGER NOT NULL,
  count INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  rank INTEGER NOT NULL,
  position INTEGER NOT NULL, -- of the first value, among the rank's own output
  lines TEXT NOT NULL, -- JSON Lines
  PRIMARY KEY (job, branch, firstId)
) STRICT;
CREATE INDEX output_by_rank ON output (job, branch, rank, firstId);
CREATE INDEX output_by_attempt ON output (job, branch, attempt, firstId);

CREATE TABLE log_lines (
  job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
  id INTEGER NOT NULL,
  rank INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  stream TEXT NOT NULL,
  atMs INTEGER NOT NULL,
  line TEXT NOT NULL,
  PRIMARY KEY (job, id)
) STRICT, WITHOUT ROWID;

-- A summary of each block of consecutive log lines, by which a search passes over most blocks unread.
CREATE TABLE log_blocks (
  job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
  block INTEGER NOT NULL,
  startBytes INTEGER NOT NULL, -- all that the job logged before it
  endBytes INTEGER NOT NULL,
  sieve BLOB NOT NULL,
  PRIMARY KEY (job, block)
) STRICT;

-- Answers to calls that carried an Idempotency-Key.
CREATE TABLE replies (
  key TEXT PRIMARY KEY,
  fingerprint TEXT NOT NULL,
  atMs INTEGER NOT NULL,
  body TEXT -- JSON; null from just before the call acts until it has its answer
) STRICT;
CREATE INDEX replies_by_age ON replies (atMs);
