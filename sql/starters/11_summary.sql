-- Every column of the votes at a glance
summarize votes;
