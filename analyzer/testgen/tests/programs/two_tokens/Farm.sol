// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import "./Common.sol";

// Nothing converts between the two tokens, so only the slip could suggest that they are worth the same.
contract Farm {
    IERC20 public staking;
    IERC20 public reward;
    mapping(address => uint256) public staked;
    mapping(address => uint256) public earned;

    function stake(uint256 amount) external {
        staking.transferFrom(msg.sender, address(this), amount);
        staked[msg.sender] += amount;
    }

    function unstake(uint256 amount) external {
        staked[msg.sender] -= amount;
        staking.transfer(msg.sender, amount);
    }

    function grant(address to, uint256 amount) external {
        reward.transferFrom(msg.sender, address(this), amount);
        earned[to] += amount;
    }

    function claim(uint256 amount) external {
        earned[msg.sender] -= amount;
        reward.transfer(msg.sender, amount);
    }

    function exit() external {
        uint256 amount = earned[msg.sender];
        earned[msg.sender] = 0;
        /* fault */ staking.transfer(msg.sender, amount);
    }
}
