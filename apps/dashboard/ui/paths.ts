export const jobPath = (job: string): string => `/jobs/${encodeURIComponent(job)}`;
export const wavePath = (job: string, wave: number): string => `${jobPath(job)}/waves/${wave}`;
