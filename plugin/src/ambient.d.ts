// What the build and the host supply. The host's packages are never installed or bundled.

declare const PLUGIN_VERSION: string

declare module '*.css' {
  const text: string
  export default text
}

declare module '@deepseek-ai/schemastery' {
  export interface Schema {
    default(value: unknown): Schema
    description(text: string): Schema
    min(value: number): Schema
    max(value: number): Schema
    /** 0.2.1 only: the field can change without a reload. */
    volatile?(): Schema
  }
  const z: {
    object(fields: Record<string, Schema>): Schema
    string(): Schema
    number(): Schema
    any(): Schema
  }
  export default z
}

declare module '@deepseek-ai/dsh-system-prompt' {
  export function renderPrompt(assembly: unknown): string
}

declare module '@deepseek-ai/dsh-app-boot' {
  /** 0.2.1 only. */
  export const getDshRuntimeVersion: (() => string) | undefined
}

declare module '@deepseek-ai/dsh-client-ui-primitives' {
  import type { ComponentType, ReactElement } from 'react'
  export const Tooltip: ComponentType<{
    label: string
    side: 'top'
    delayMs: number
    maxWidth: number
    /** 0.2.1 only, where a tap does not open it otherwise. */
    openOnClick: boolean
    children: ReactElement
  }>
}
