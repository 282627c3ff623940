"""The sample project. It ends in a campaign, so it lives above all the stages."""
