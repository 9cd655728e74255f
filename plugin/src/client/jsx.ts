import { createElement, Fragment } from 'react'

// The build turns JSX into calls of these. Local names can be minified; React's exports cannot.
export const jsxElement = createElement
export const jsxFragment = Fragment
