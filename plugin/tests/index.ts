// What needs a clock or a misbehaving engine. All else is tested in the real host, from Python.
import './cache'
import './engine'
import './format'
import './guard'
import './on-demand'
