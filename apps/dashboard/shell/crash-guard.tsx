import { Component, type ReactNode } from 'react';
import { Notice } from '../ui/notice.tsx';

/** A fault in one view must not leave a blank page. React offers this only to classes. */
export class CrashGuard extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Notice tone="bad" title="The dashboard failed to draw this page. Jobs are not affected.">
        {this.state.error.message} <a href="/">Load it again</a>
      </Notice>
    );
  }
}
