"""The bench's service. WorkloadActivity starts it, with a plan as its argument."""

import os
from pathlib import Path

from vestige.device.android.presence import in_foreground

with in_foreground() as presence:
    from vestige import workload
    from vestige.device.android.battery import battery
    from vestige.device.android.host import this_phone
    from vestige.device.processor import check_processor
    from vestige.wording import say

    def gauges():
        presence.show(say("workload.running"), awake=True)
        now = battery()
        return workload.Gauges(now.microamp_hours, now.plugged, now.celsius)

    check_processor()
    gauges()
    cache = Path(os.environ["ANDROID_PRIVATE"]).with_name("cache")
    workload.run(os.environ["PYTHON_SERVICE_ARGUMENT"], this_phone(), gauges, cache)
