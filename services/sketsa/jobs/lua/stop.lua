-- Cancels a job unless it has ended; with args.delete, then removes every trace of it.
local job = own_job()
if not job then return 0 end
if job.open then settle(job, 'cancelled') end
if args.delete then forget(job.id) end
return 1
