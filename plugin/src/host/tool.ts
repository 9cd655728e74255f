// context_audit, the model's tool.
import definition from '../../../src/context_doctor/hosts/dsh/plugin_tool.json'
import type { Doctor } from './doctor'
import type { Context } from './dsh'

const MORE = 'Pass detail: "developer" for the whole report.'

export function addTool(ctx: Context, doctor: Doctor): void {
  ctx.inject(['tools'], ({ tools }) => {
    tools.register<{ text: string }>({
      ...definition,
      output: {
        schema: { type: 'object' }, // Code mode prints this schema into every request.
        render: (_args, { text }) => [{ type: 'text', text }],
      },
      // In code mode the whole value reaches the model if its program returns it.
      async execute(args, { agent }) {
        const { report, text } = await doctor.explain(agent, 'en', args)
        return 'receipt' in report ? { ...report, text } : { total: report.total, text, more: MORE }
      },
    })
  })
}
