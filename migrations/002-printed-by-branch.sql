-- The id up to which a branch's own output has been printed. `jobs.printedOutput` is that of the current branch's line.
ALTER TABLE branches ADD COLUMN printedOutput INTEGER NOT NULL DEFAULT 0;
UPDATE branches SET printedOutput = (SELECT printedOutput FROM jobs WHERE id = job);
