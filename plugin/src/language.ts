export type Language = 'en' | 'zh'

export type Phrase = Record<Language, string>

/** Picks the text in the user's language. Each call gives both translations. */
export type Say = (en: string, zh: string) => string

export const speaker =
  (language: Language): Say =>
  (en, zh) =>
    language === 'zh' ? zh : en
