import { thresholdOf } from '../../advice'
import { useSetting } from '../settings'

export function useThreshold() {
  const { value, ...setting } = useSetting('thresholdRatio')
  return { ...setting, ...thresholdOf(value) }
}
