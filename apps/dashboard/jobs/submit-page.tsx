import { Button, Group, NativeSelect, Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { ApiError } from '#libs/client';
import { useAction } from '../api/action.ts';
import { useIdentity } from '../api/queries.ts';
import { Notice } from '../ui/notice.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { Panel } from '../ui/panel.tsx';
import { jobPath } from '../ui/paths.ts';
import { FieldError, requestOf } from './job-request.ts';
import styles from './submit-page.module.css';

function complaintAbout(name: string, error: Error | null): string | undefined {
  if (error instanceof FieldError) return error.field === name ? error.message : undefined;
  if (!(error instanceof ApiError)) return undefined;
  return error.problem.errors?.find(({ field }) => field.split('.')[0] === name)?.message;
}

export function SubmitPage(): ReactNode {
  const [, navigate] = useLocation();
  const role = useIdentity()?.role;
  const submit = useAction(
    async (client, form: FormData) => {
      const { id, name, warnings } = await client.submit(requestOf(form));
      navigate(jobPath(id), { state: { warnings } });
      return `Started ${name}.`;
    },
    { showsRefusal: true },
  );
  if (role === 'viewer') return <Notice tone="idle" title="Only an operator can submit a job." />;

  const field = (name: string, label: string, placeholder?: string): object => ({
    name,
    label,
    placeholder,
    error: complaintAbout(name, submit.error),
    spellCheck: false,
  });
  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        submit.mutate(new FormData(event.currentTarget));
      }}
    >
      <PageHeader title="Submit a job" subtitle="Paths are on the control plane's machine" />
      <Panel title="What to run">
        <div className={styles.fields}>
          <TextInput {...field('program', 'Program', 'examples/heat.ts')} className={styles.wide} required autoFocus />
          <TextInput {...field('ranks', 'Ranks')} type="number" defaultValue={4} required />
          <TextInput {...field('name', 'Name', "The program's")} className={styles.wide} />
          <TextInput {...field('seed', 'Seed', 'Random')} type="number" />
          <TextInput {...field('cwd', 'Working directory', "The control plane's")} className={styles.full} />
          <Textarea {...field('argText', 'Arguments', 'name=value, one to a line')} className={styles.full} rows={3} />
          <Textarea {...field('env', 'Environment', 'NAME=value, one to a line')} className={styles.full} rows={2} />
        </div>
      </Panel>
      <Panel title="Protection" hint="An interval is a duration such as 200ms or 5m, or auto, or off">
        <div className={styles.fields}>
          <NativeSelect {...field('protocol', 'Protocol')} data={['waves', 'none']} />
          <TextInput {...field('every', 'Interval between waves', '30s')} />
          <TextInput {...field('keep', 'Waves to keep', '5')} type="number" />
        </div>
      </Panel>
      {submit.error && (
        <Notice tone="bad" title="The job was not started">
          {submit.error.message}
        </Notice>
      )}
      <Group justify="flex-end" gap="xs">
        <Button component={Link} href="/" variant="default">
          Go back
        </Button>
        <Button type="submit" loading={submit.isPending}>
          Start the job
        </Button>
      </Group>
    </form>
  );
}
